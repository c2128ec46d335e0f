[(method) (singleton_method)] @function
[(class) (module)] @scope
(assignment left: (constant)) @constant
(singleton_class) @singleton
(alias) @function
(body_statement (identifier) @bare)
(call !receiver method: (identifier)) @directive

(call method: (identifier) @call)
(constant) @mention
