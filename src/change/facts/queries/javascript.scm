(class_declaration name: (_) @name) @class
(function_declaration name: (_) @name parameters: (_) @parameters) @function
(generator_function_declaration name: (_) @name parameters: (_) @parameters) @function
((method_definition name: (_) @name parameters: (_) @parameters) @function (#not-eq? @name "constructor"))
(variable_declarator name: (identifier) @name value: (arrow_function parameters: (_) @parameters)) @function
(variable_declarator name: (identifier) @name value: (function_expression parameters: (_) @parameters)) @function
(import_statement) @import
(comment) @comment
(string) @string
(template_string) @string
(regex) @string
(program (lexical_declaration (variable_declarator name: (identifier) @name value: [(number) (string)])) @constant)
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name value: [(number) (string)])) @constant)
