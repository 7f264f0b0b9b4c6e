package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io/fs"
	"time"
)

type file struct {
	path string
	mode fs.FileMode
	data []byte
}

// stamp is every file's time, so that the same source gives the same archives.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func packTar(root string, files []file) ([]byte, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	for _, f := range files {
		if err := w.WriteHeader(&tar.Header{Name: root + "/" + f.path, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: stamp}); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := cmp.Or(w.Close(), compressed.Close())
	return packed.Bytes(), err
}

func packZip(root string, files []file) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: root + "/" + f.path, Method: zip.Deflate, Modified: stamp}
		header.SetMode(f.mode)
		entry, err := w.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}
