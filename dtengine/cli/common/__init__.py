"""What the commands share: options, printing, and the start and view of a grid."""
