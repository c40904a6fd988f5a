package jscop

import _ "embed" // for Schema

// Schema is the JSON Schema of a JSCoP file, with which editors can complete keys and flag mistakes.
//
//go:embed schema.json
var Schema string
