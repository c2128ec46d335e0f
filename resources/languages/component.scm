(expression_statement [(identifier) @mention (member_expression object: (identifier) @mention)])
