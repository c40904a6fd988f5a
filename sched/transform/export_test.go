package transform

// Edit carries out a step without judging it.
var Edit = edit
