(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)
(using_directive) @import
(global_statement) @program
[(class_declaration) (record_declaration)] @class
(struct_declaration) @struct
(interface_declaration) @interface
(enum_declaration) @enum
(delegate_declaration) @type
[(method_declaration) (constructor_declaration)] @method
[(property_declaration) (field_declaration) (event_declaration) (event_field_declaration)] @field
(enum_member_declaration) @constant

(invocation_expression function: [(identifier) @call (member_access_expression name: (identifier) @call)])
(object_creation_expression type: (identifier) @call)
(generic_name (identifier) @mention)
(base_list (identifier) @mention)
(type_argument_list (identifier) @mention)
(variable_declaration type: (identifier) @mention)
(parameter type: (identifier) @mention)
(property_declaration type: (identifier) @mention)
(method_declaration returns: (identifier) @mention)
(member_access_expression expression: [(identifier) @mention (member_access_expression name: (identifier) @mention)])
(object_creation_expression type: (qualified_name name: (identifier) @call))
