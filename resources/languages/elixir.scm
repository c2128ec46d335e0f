(call target: (identifier) (arguments)) @form
(alias) @alias

(call target: [(identifier) @call (dot left: [(alias) (atom) (identifier)] right: (identifier) @call) ] (arguments))
(binary_operator operator: "|>" right: (identifier) @call)
(alias) @mention
