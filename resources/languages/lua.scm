(function_declaration) @declaration
(assignment_statement) @assignment
(function_call name: (identifier) arguments: (arguments . (string) .)) @require
(chunk (return_statement (expression_list . (_) @returned)))

(function_call name: [(identifier) @call (dot_index_expression field: (_) @call) (method_index_expression method: (_) @call)])
(dot_index_expression field: (_) @selected)
