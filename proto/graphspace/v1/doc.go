// Package graphspacev1 is the generated code of the gRPC API and of the results
// that the command line prints as JSON. The .proto files beside it are the
// reference; `buf generate` in the repository's root remakes the rest.
package graphspacev1
