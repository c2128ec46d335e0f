(namespace_definition name: (_) @package)
(namespace_use_clause) @import
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @include
(function_definition) @function
(method_declaration) @method
[(class_declaration) (trait_declaration)] @class
(interface_declaration) @interface
(enum_declaration) @enum
[(const_declaration) (enum_case)] @constant
(property_declaration) @field

(function_call_expression function: (name) @call)
(member_call_expression name: (name) @call)
(scoped_call_expression name: (name) @call)
(object_creation_expression (name) @call)
(named_type (name) @mention)
(base_clause (name) @mention)
(class_interface_clause (name) @mention)
(use_declaration (name) @mention)
(class_constant_access_expression . (name) @mention)
(object_creation_expression (qualified_name) @mention)
(scoped_call_expression scope: (qualified_name) @mention)
(named_type (qualified_name) @mention)
(base_clause (qualified_name) @mention)
