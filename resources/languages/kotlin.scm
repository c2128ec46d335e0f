(package_header (qualified_identifier) @package)
(import (qualified_identifier)) @import
[(class_declaration) (object_declaration)] @type_declaration
(companion_object) @companion
(type_alias) @type
(function_declaration) @function
[(primary_constructor) (secondary_constructor)] @constructor
(source_file (property_declaration) @variable)
(class_body (property_declaration) @field)
(enum_class_body (property_declaration) @field)
(enum_entry) @constant
(enum_entry (class_body) @anonymous)
[(object_literal) (anonymous_initializer) (getter) (setter) (lambda_literal)] @anonymous

(call_expression . [(identifier) @call (navigation_expression (identifier) @call .)])
(call_expression . (unary_expression argument: (identifier) @call))
(infix_expression . (_) . (identifier) @call)
(user_type (identifier) @mention)
(callable_reference (identifier) @mention)
(navigation_expression . (identifier) @mention)
((identifier) @mention (#match? @mention "^[A-Z]"))
