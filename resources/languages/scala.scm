(package_clause name: (_) @package)
(package_object) @package_object
(import_declaration) @import
[(class_definition) (object_definition) (given_definition) (full_enum_case)] @class
(class_definition class_parameters: (_)) @constructor
(trait_definition) @interface
(enum_definition) @enum
(simple_enum_case) @constant
(type_definition) @type
[(function_definition) (function_declaration)] @function
(compilation_unit [(val_definition) (var_definition)] @variable)
(template_body [(val_definition) (var_definition) (val_declaration) (var_declaration)] @field)
[(instance_expression (template_body)) (block) (indented_block) (case_block)] @anonymous

(call_expression function: [(identifier) @call (field_expression field: (identifier) @call)])
(generic_function function: [(identifier) @call (field_expression field: (identifier) @call)])
(infix_expression operator: (identifier) @call)
(instance_expression . [(type_identifier) @call (generic_type type: (type_identifier) @call)])
(type_identifier) @mention
(field_expression value: (identifier) @mention)
((identifier) @mention (#match? @mention "^[A-Z]"))
