package graphio

// Limits on a file, beside those of package graph. They are far above real use,
// and keep the memory that a file can claim in step with its size.
const (
	// maxLine bounds a line, a quoted cell, or a token of GML or XML, in bytes.
	maxLine = 16 << 20
	// maxCells bounds the cells of a row, and the keys of a node in GML.
	maxCells = 1_000_000
	// maxDepth bounds the nesting of GML, XML and DOT.
	maxDepth = 100
	// maxDOT bounds a DOT file, whose parser holds it whole and recurses along its chains of edges.
	maxDOT = 8 << 20
	// A compressed file may unpack to baseUnpacked bytes plus maxRatio times its size.
	baseUnpacked = 16 << 20
	maxRatio     = 100
	// The cells of a sheet or of Parquet may have maxSharing times as many bytes, since
	// they share their strings. Each cell of a sheet, empty or not, counts cellCost more.
	maxSharing = 10
	cellCost   = 8
	// A workbook may have baseTags XML tags outside its sheets, plus tagsPerByte for each byte of the file.
	baseTags    = 300_000
	tagsPerByte = 3
	// maxParts bounds the matrices of a file, and maxSheets its sheets.
	maxParts  = 100_000
	maxSheets = 1000
	// maxWindow bounds the memory of the zstd decoder, in bytes.
	maxWindow = 128 << 20
	// A file may declare baseImplied nodes plus one per byte, and have about as
	// many cells of attributes that are empty or take a default.
	baseImplied = 5_000_000
	// textCost is how many such nodes one counts for if its id is text.
	textCost = 5
	// Where Options.Window cuts them, snapshots times nodes may be baseStacked, plus stackedPerRow for each row.
	baseStacked   = 20_000_000
	stackedPerRow = 10
	maxSnapshots  = 100_000
)
