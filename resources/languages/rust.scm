[(function_item) (function_signature_item)] @function
[(struct_item) (union_item)] @struct
(enum_item) @enum
(trait_item) @interface
[(type_item) (associated_type)] @type
[(const_item) (static_item) (enum_variant)] @constant
(field_declaration) @field
(macro_definition) @macro
(mod_item) @mod
(impl_item) @implementation
(use_declaration) @import
(extern_crate_declaration) @extern_crate
(scoped_identifier path: [(crate) (super) (scoped_identifier path: (identifier))]) @inline_path
(scoped_type_identifier path: [(crate) (super) (scoped_identifier path: (identifier))]) @inline_path

(call_expression function: [(identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call)])
(generic_function function: [(identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call)])
(macro_invocation macro: (identifier) @call)
(token_tree (identifier) @call . (token_tree))
(type_identifier) @mention
