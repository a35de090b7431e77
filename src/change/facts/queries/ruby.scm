(class name: (_) @name) @class
(module name: (_) @name) @class
(method name: (_) @name parameters: (_) @parameters) @function
(method name: (_) @name) @function
(singleton_method name: (_) @name parameters: (_) @parameters) @function
(singleton_method name: (_) @name) @function
(assignment left: (constant) @name) @constant
(comment) @comment
(string) @string
(string_array) @string
(heredoc_body) @string
(regex) @string
