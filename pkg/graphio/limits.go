package graphio

// Limits on a file, beside those of package graph. They are far above real use,
// and keep the memory that a file can claim in step with its size.
const (
	// maxLine bounds a line, a quoted cell, or a token of GML or XML, in bytes.
	maxLine = 16 << 20
	// maxDepth bounds the nesting of GML and XML.
	maxDepth = 100
	// maxDefaults bounds the XML attributes with a default, which every node or edge pays for.
	maxDefaults = 1000
	// A compressed file may unpack to freeUnpacked bytes plus maxRatio times its size.
	freeUnpacked = 32 << 20
	maxRatio     = 100
	// maxWindow bounds the memory of the zstd decoder, in bytes.
	maxWindow = 128 << 20
	// A file may declare freeNodes nodes plus one per byte, and leave about as
	// many cells of attributes empty.
	freeNodes = 5_000_000
)
