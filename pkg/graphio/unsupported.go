package graphio

import (
	"cmp"
	"slices"
	"strings"
)

const (
	pandasAdvice = "in Python, write its table with pandas' to_csv or to_parquet"
	rAdvice      = "in R, write its edges or matrix with write.csv, or its graph with igraph's write_graph as GraphML"
	sheetAdvice  = "save it as .xlsx or CSV"
	unpackAdvice = "unpack it first"
)

// unsupportedFormat is a format that is known only so that its refusal can name it.
type unsupportedFormat struct {
	name, advice string
	signature    signature // nil if only the extension tells
	extensions   string    // these tell only of a file that is not text
}

var unsupported = []unsupportedFormat{
	{"a MATLAB file", `in MATLAB, save its matrix with writematrix(full(A), "A.csv"), or in Python with scipy.io.loadmat and mmwrite`, startsWith("MATLAB ?.? MAT-file", "# Created by Octave"), ".mat"},
	{"R data", rAdvice, startsWith("RDX?\nX\n", "RDA?\nA\n", "X\n\x00\x00\x00"), ".rds .rdata .rda"},
	{"a Python pickle", "in Python, write its graph with networkx's write_graphml, or its table with pandas' to_csv",
		startsWith("\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"), ".pkl .pickle .gpickle .pt"},
	{"HDF5", "in Python, read its matrix with h5py and write it with numpy.save", startsWith("\x89HDF\r\n"), ".h5 .hdf5 .h5ad"},
	{"NetCDF", "in Python, read its matrix with xarray and write it with numpy.save", startsWith("CDF\x01", "CDF\x02"), ".nc"},
	{"an old or encrypted Excel file", "save it as .xlsx with no password, or as CSV", startsWith("\xd0\xcf\x11\xe0"), ".xls"},
	{"an OpenDocument spreadsheet", sheetAdvice, startsWith(zipMagic + anyBytes(26) + "mimetypeapplication/vnd.oasis"), ".ods"},
	{"a binary Excel or Numbers spreadsheet", sheetAdvice, nil, ".xlsb .numbers"},
	{"a Gephi or Cytoscape project", "export its network as GraphML", nil, ".gephi .cys"},
	{"a graph-tool file", `in Python, convert it with load_graph(path).save("network.graphml")`, startsWith("\xe2\x9b\xbe gt"), ".gt"},
	{"Feather or Arrow", pandasAdvice, startsWith("ARROW1\x00", "FEA1\x00"), ".feather .arrow .arrows"},
	{"Avro or ORC", pandasAdvice, startsWith("Obj\x01"), ".avro .orc"},
	{"a Stata file", "in Stata, use export delimited", startsWith("<stata_dta>"), ".dta"},
	{"an SPSS file", "in SPSS, save it as CSV", startsWith("$FL2", "$FL3"), ".sav .zsav"},
	{"a SAS file", "in SAS, use proc export to write CSV", startsWith("HEADER RECORD*******LIB"), ".sas7bdat .xpt"},
	{"a UCINET data set", "in UCINET, export it as DL", nil, ".##h .##d"},
	{"an SQLite database", "export its table of edges as CSV", startsWith("SQLite format 3\x00"), ".sqlite .gpkg"},
	{"a shapefile", "export it as GeoJSON or CSV", startsWith("\x00\x00\x27\x0a"), ".shp .dbf"},
	{"a tar archive", unpackAdvice, startsWith(anyBytes(257)+"ustar\x00", anyBytes(257)+"ustar  \x00"), ".tar .tgz"},
	{"packed with xz, 7-Zip, RAR or LZ4", unpackAdvice, startsWith("\xfd7zXZ", "7z\xbc\xaf", "Rar!\x1a", "\x04\x22\x4d\x18"), ""},
	{"a PDF file or an image", "find the data that it was made from", startsWith("%PDF-", "\x89PNG", "\xff\xd8\xff"), ""},
	{"a Git LFS pointer", "fetch the file itself with git lfs pull", startsWith("version https://git-lfs"), ""},
}

// unsupportedText lists text that is not read, and might pass for a table. It
// is looked for only once the formats that are read have been ruled out.
var unsupportedText = []unsupportedFormat{
	{name: "JSON", signature: matches(`^(\{\s*"|\[\s*[\[{"])`)},
	{name: "XGMML", advice: "in Cytoscape, export the network as GraphML", signature: matches(`(?s)^<.*\bxmlns="[^"]*XGMML`)},
	{name: "a web page or other XML", signature: matches(`(?i)^<(\?xml|!doctype|html)`)},
	{name: "GDF", advice: "in Gephi, export the network as GraphML", signature: startsWith("nodedef>")},
	{name: "Netdraw's VNA", advice: "in Gephi, export the network as GraphML", signature: matches(`(?i)^\*(node|tie) (data|properties)`)},
	{name: "Tulip's TLP", advice: "in Tulip, export the network as GML", signature: startsWith("(tlp ")},
	{name: "LEDA", advice: "in Python, convert it with networkx's read_leda and write_graphml", signature: startsWith("LEDA.GRAPH")},
	{name: "graph6 or sparse6", advice: "in Python, convert it with networkx's read_graph6 or read_sparse6, and write_graphml", signature: startsWith(">>graph6<<", ">>sparse6<<")},
	{name: "DIMACS", signature: matches(`^(c\b.*\n)*p (edge|col|sp|max) \d+ \d+`)},
}

func anyBytes(n int) string { return strings.Repeat("?", n) }

// refuseBinary names the format of a file that starts with these bytes, if it is one that is not read.
func refuseBinary(in *input, start []byte, isText bool) error {
	at := slices.IndexFunc(unsupported, func(f unsupportedFormat) bool { return f.signature != nil && f.signature(start) })
	if at < 0 && !isText {
		at = slices.IndexFunc(unsupported, func(f unsupportedFormat) bool {
			return slices.Contains(strings.Fields(f.extensions), plainExtension(in.name))
		})
	}
	if at < 0 {
		return nil
	}
	return unsupported[at].refusal(in, "")
}

func refuseUnsupported(in *input, start []byte, wanted string) error {
	for _, f := range unsupportedText {
		if f.signature(start) {
			return f.refusal(in, wanted)
		}
	}
	return nil
}

func (f unsupportedFormat) refusal(in *input, wanted string) error {
	return in.fileErrorf("this looks like %s, which is not read; %s", f.name, cmp.Or(f.advice, "convert it to "+wanted))
}
