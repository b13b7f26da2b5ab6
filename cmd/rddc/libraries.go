//go:build libraries

package main

// No build sets this tag, but go mod tidy sees all files. So a module that has this command
// as a tool keeps what the libraries depend on, and can import one at any time.
import _ "github.com/rddc/rddc/runtime/ml"
