(function_declaration name: (_) @name parameters: (_) @parameters) @function
(method_declaration name: (_) @name parameters: (_) @parameters) @function
(type_spec name: (_) @name) @type
(field_declaration name: (_) @name) @field
(const_spec name: (_) @name) @constant
(import_spec) @import
(comment) @comment
(interpreted_string_literal) @string
(raw_string_literal) @string
(rune_literal) @string
