(function_definition) @function
(program [(variable_assignment) @setting (declaration_command (variable_assignment) @setting)])
(command name: (command_name) . argument: (_)) @command
(program [(command) (pipeline) (list) (if_statement) (case_statement) (for_statement) (while_statement)] @statement)
(program (compound_statement [(command) (list)] @statement))

(command_name (word) @call)
