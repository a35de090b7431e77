(class_definition name: (_) @name) @class
(function_definition name: (_) @name parameters: (_) @parameters) @function
(import_statement) @import
(import_from_statement) @import
(comment) @comment
(string) @string
(module (expression_statement (assignment left: (identifier) @name)) @constant)
