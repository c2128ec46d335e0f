(preproc_include) @import
(function_definition) @declared
(declaration) @declared
(field_declaration) @declared
(type_definition) @typedef
(struct_specifier name: (_) body: (_)) @struct
(union_specifier name: (_) body: (_)) @struct
(enum_specifier name: (_) body: (_)) @enum
(enumerator) @constant
[(preproc_def value: (_)) (preproc_function_def)] @macro

(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(type_identifier) @mention
