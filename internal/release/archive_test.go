package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"
)

func TestArchivesHoldARunnableBinaryAndNoClock(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check := func(name string, info fs.FileInfo, content io.Reader) {
		t.Helper()
		data, err := io.ReadAll(content)
		must(err)
		if name != "top/docgen" || info.Mode() != 0o755 || !info.ModTime().Equal(fixedTime) || string(data) != "code" {
			t.Errorf("got %s, %v, %v, %q", name, info.Mode(), info.ModTime(), data)
		}
	}
	members := []member{{"docgen", 0o755, []byte("code")}}

	packed, err := packTar("top", members)
	must(err)
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	must(err)
	tarball := tar.NewReader(unzipped)
	header, err := tarball.Next()
	must(err)
	check(header.Name, header.FileInfo(), tarball)

	packed, err = packZip("top", members)
	must(err)
	zipped, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	must(err)
	content, err := zipped.File[0].Open()
	must(err)
	check(zipped.File[0].Name, zipped.File[0].FileInfo(), content)
}
