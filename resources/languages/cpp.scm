(class_specifier name: (_) body: (_)) @class
(namespace_definition) @namespace
(alias_declaration) @type
(access_specifier) @access

(call_expression function: [(qualified_identifier name: (identifier) @call) (template_function name: (_) @call)])
(new_expression type: (type_identifier) @call)
