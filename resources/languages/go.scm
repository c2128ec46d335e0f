(package_clause (package_identifier) @package)
(import_spec) @import
(function_declaration) @function
(method_declaration) @receiver_method
[(type_spec) (type_alias)] @type_spec
(type_spec type: (interface_type (method_elem) @method))
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_)) @field)))
(const_spec) @constant
(var_spec) @variable

(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
(selector_expression operand: (identifier) field: (_) @selected)
(type_identifier) @mention
