; These add to the patterns of javascript.scm.
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(method_signature name: (_) @name parameters: (_) @parameters) @function
(public_field_definition name: (_) @name) @field
(property_signature name: (_) @name) @field
