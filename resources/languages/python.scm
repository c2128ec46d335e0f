(function_definition) @function
(class_definition) @class
(type_alias_statement) @alias
(assignment) @assignment
(augmented_assignment left: (identifier)) @assignment
(module (if_statement condition: (comparison_operator) @guard))
(module (expression_statement (call function: (attribute object: (identifier))) @statement))
[(import_statement) (import_from_statement)] @import

(call function: [(identifier) @call (attribute attribute: (identifier) @call)])
(decorator [(identifier) @call (attribute attribute: (identifier) @call)])
(type [(identifier) @mention (attribute attribute: (identifier) @mention)])
(class_definition superclasses: (argument_list [(identifier) @mention (attribute attribute: (identifier) @mention)]))
