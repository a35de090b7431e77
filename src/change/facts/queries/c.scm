(function_definition declarator: (function_declarator declarator: (_) @name parameters: (_) @parameters)) @function
(function_definition declarator: (pointer_declarator declarator: (function_declarator declarator: (_) @name parameters: (_) @parameters))) @function
(struct_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @enum
(preproc_def name: (_) @name) @constant
(field_declaration declarator: (field_identifier) @name) @field
(preproc_include) @import
(comment) @comment
(string_literal) @string
(char_literal) @string
