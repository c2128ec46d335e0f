(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration) @import
[(class_declaration) (record_declaration)] @class
[(interface_declaration) (annotation_type_declaration)] @interface
(enum_declaration) @enum
[(method_declaration) (constructor_declaration) (annotation_type_element_declaration)] @method
[(field_declaration) (constant_declaration)] @field
(enum_constant) @constant
(object_creation_expression (class_body) @anonymous)
(enum_constant (class_body) @anonymous)

(method_invocation name: (_) @call)
(object_creation_expression type: [(type_identifier) @call (generic_type (type_identifier) @call)])
(type_identifier) @mention
(field_access object: (identifier) @mention)
(marker_annotation name: (identifier) @mention)
(annotation name: (identifier) @mention)
