(import_declaration (identifier)) @import
[(class_declaration) (protocol_declaration)] @type_declaration
[(typealias_declaration) (associatedtype_declaration)] @type
[(function_declaration) (protocol_function_declaration)] @function
[(init_declaration) (subscript_declaration)] @special_method
(source_file (property_declaration) @variable)
(class_body (property_declaration) @field)
(enum_class_body (property_declaration) @field)
(protocol_property_declaration) @field
(enum_entry) @constant
[(computed_property) (willset_didset_block) (lambda_literal) (deinit_declaration)] @anonymous

(call_expression . (simple_identifier) @call (call_suffix . [(lambda_literal) (value_arguments . "(")]))
(call_expression . (prefix_expression target: (simple_identifier) @call))
(call_expression
  . [(navigation_expression suffix: (_ suffix: (simple_identifier) @call))
     (_ (navigation_expression suffix: (_ suffix: (simple_identifier) @call)) .)]
  (call_suffix . [(lambda_literal) (value_arguments . "(")]))
(constructor_expression constructed_type: (user_type (type_identifier) @call))
(type_identifier) @mention
(navigation_expression target: (simple_identifier) @mention)
