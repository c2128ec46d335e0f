(function_signature) @function
(abstract_class_declaration) @class
(interface_declaration) @interface
(type_alias_declaration) @type
(enum_declaration) @enum
(enum_body [(property_identifier) (enum_assignment)] @constant)
(internal_module) @module
(class_body [(method_signature) (abstract_method_signature)] @method)
(interface_body (method_signature) @method)
(interface_body (property_signature) @field)
(type_alias_declaration value: (object_type (property_signature) @field))
(public_field_definition) @member

(type_identifier) @mention
(extends_clause value: (identifier) @mention)
