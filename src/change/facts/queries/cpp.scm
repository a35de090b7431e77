; These add to the patterns of c.scm.
(class_specifier name: (_) @name body: (_)) @class
(raw_string_literal) @string
