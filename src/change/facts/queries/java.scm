(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @constructor
(field_declaration declarator: (variable_declarator name: (_) @name)) @field
(import_declaration) @import
(line_comment) @comment
(block_comment) @comment
(string_literal) @string
(character_literal) @string
