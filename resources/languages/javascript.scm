(field_definition) @member
(class_heritage (identifier) @mention)
