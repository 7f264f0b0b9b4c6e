package graphio

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// archive is a zip file. Workbooks and NumPy's .npz are such files too.
type archive struct {
	in       *input
	members  []*zip.File
	unpacked uint64 // the size of those that were opened
}

// besideData matches the members that come with a data set and hold no network.
var besideData = regexp.MustCompile(`(?i)(^|/)(__MACOSX/|\.|~\$|readme|licen[cs]e\b|(gprops\.csv|thumbs\.db)$)|\.(md|pdf|html?|docx?|png|jpe?g|svg|bib|cff|py|ipynb|r)$`)

func openArchive(in *input) (*archive, error) {
	r, err := zip.NewReader(bytes.NewReader(in.data), int64(len(in.data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written, so any path will do
		return nil, in.fileErrorf("cannot open this zip archive or spreadsheet (%v); fetch it again, or save the sheet as CSV", err)
	}
	a := &archive{in: in, members: r.File}
	if a.isWorkbook() || isSparse(a) {
		return a, nil
	}
	if in.depth > 1 {
		return nil, in.fileErrorf("archives are nested over the limit of 2 deep; unpack them first")
	}
	return a, refuseBinary(in, nil, false)
}

func (a *archive) member(name string) *zip.File {
	at := slices.IndexFunc(a.members, func(m *zip.File) bool { return strings.EqualFold(path.Base(m.Name), name) })
	if at < 0 {
		return nil
	}
	return a.members[at]
}

func (a *archive) isWorkbook() bool {
	return a.member("[Content_Types].xml") != nil && a.member("workbook.xml") != nil
}

// files returns the members that may hold data, and their names without the folder that all are in.
func (a *archive) files() (files []*zip.File, names []string, err error) {
	explained := map[string]bool{} // karate.txt beside karate.gml describes it
	for _, m := range a.members {
		if ext := plainExtension(m.Name); slices.ContainsFunc(formats, func(f format) bool { return f.signature != nil && f.extension == ext }) {
			explained[withoutExtension(m.Name)+".txt"] = true
		}
	}
	for _, m := range a.members {
		if !besideData.MatchString(path.Clean(m.Name)) && !explained[m.Name] && m.UncompressedSize64 > 0 {
			files, names = append(files, m), append(names, m.Name)
		}
	}
	if len(files) == 0 {
		return nil, nil, a.in.fileErrorf("the archive holds no table and no network; check that it is the right one")
	}
	if folder, _ := path.Split(names[0]); !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, folder) }) {
		for i := range names {
			names[i] = names[i][len(folder):]
		}
	}
	return files, names, nil
}

// unpack returns the bytes of a member, of which archive/zip gives no more than it declares.
func (a *archive) unpack(m *zip.File) (io.Reader, error) {
	a.unpacked += min(m.UncompressedSize64, 1<<62)
	if err := a.in.checkUnpacked(a.unpacked); err != nil {
		return nil, err
	}
	const encrypted = 1
	if m.Flags&encrypted != 0 {
		return nil, a.in.fileErrorf("%s has a password; unpack it first", quote(m.Name))
	}
	r, err := m.Open()
	if err != nil {
		return nil, a.in.fileErrorf("cannot unpack %s (%v); unpack it first", quote(m.Name), err)
	}
	return memberReader{r}, nil
}

// memberReader blames the archive for a failure, since no device is involved.
type memberReader struct{ io.Reader }

func (r memberReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if untilEOF(err) != nil {
		err = graph.Invalidf("cannot unpack it (%v); fetch the file again", err)
	}
	return n, err
}

func (a *archive) open(m *zip.File) (*input, error) {
	r, err := a.unpack(m)
	if err != nil {
		return nil, err
	}
	name := a.in.name + "/" + m.Name
	if a.isNetzschleuder() {
		text, err := io.ReadAll(r)
		if err != nil {
			return nil, graph.Invalidf("%s: %w", name, err)
		}
		r = bytes.NewReader(doubleQuotes(bytes.TrimPrefix(text, []byte("# ")))) // its header is a comment
	}
	return newInputWithin(a.in, r, name, int64(m.UncompressedSize64))
}

func (a *archive) isNetzschleuder() bool { return a.member("gprops.csv") != nil }

var (
	escapedCell = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|(?:[^,"\\\n\r]|\\.)+`)
	escapedRune = regexp.MustCompile(`(?s)\\(.)`)
)

// doubleQuotes rewrites the cells in which Netzschleuder writes \" as CSV has them.
func doubleQuotes(text []byte) []byte {
	if !bytes.Contains(text, []byte(`\"`)) {
		return text
	}
	return escapedCell.ReplaceAllFunc(text, func(cell []byte) []byte {
		if !bytes.ContainsRune(cell, '\\') {
			return cell
		}
		if cell[0] == '"' {
			cell = cell[1 : len(cell)-1]
		}
		return slices.Concat([]byte{'"'}, bytes.ReplaceAll(escapedRune.ReplaceAll(cell, []byte("$1")), []byte{'"'}, []byte(`""`)), []byte{'"'})
	})
}

func readArchive(b *builder) error {
	a, err := openArchive(b.in)
	switch {
	case err != nil:
		return err
	case a.isWorkbook():
		return readWorkbook(b, a)
	case isSparse(a):
		return readSparse(b, a)
	}
	files, names, err := a.files()
	if err != nil {
		return err
	}
	edges, nodes, err := b.chooseTables("members", names)
	if err != nil {
		return err
	}
	b.notef("The network is %s of the archive.", quote(names[edges]))
	b.noteIf(a.isNetzschleuder() && b.opts.Directed == Auto, "Netzschleuder's tables do not say whether a network is directed; its page there does.")
	if b.in, err = a.open(files[edges]); err != nil {
		return err
	}
	if err := b.readInput(); err != nil || nodes < 0 {
		return err
	}
	b.ownNodes, err = a.nodeTable(files[nodes])
	return err
}

func (a *archive) nodeTable(m *zip.File) (*table, error) {
	in, err := a.open(m)
	if err != nil {
		return nil, err
	}
	return openNodeTable(in)
}

// nodeTableIn returns the node table of an archive or a workbook.
func nodeTableIn(in *input) (*table, error) {
	a, err := openArchive(in)
	if err != nil {
		return nil, err
	}
	if a.isWorkbook() {
		return nodeSheetIn(a)
	}
	files, names, err := a.files()
	if err != nil {
		return nil, err
	}
	at, err := in.chooseNodeTable("members", names)
	if err != nil {
		return nil, err
	}
	return a.nodeTable(files[at])
}
