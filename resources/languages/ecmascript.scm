[(function_declaration) (generator_function_declaration)] @function
(function_expression name: (_)) @named_function
(class_declaration) @class
(class_body (method_definition) @method)
(variable_declarator) @declarator
(assignment_expression left: (member_expression)) @assignment
(import_statement) @import
(export_statement) @export
(call_expression function: [(identifier) (import)] arguments: (arguments . (string) .)) @require

(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)])
