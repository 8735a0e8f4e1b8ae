package project

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"docgen/site/internal/source"
)

// maxFileSize is the most that a page, an included file or a config may hold.
const maxFileSize = 64 << 20

// ReadFound is Read for a file that Walk found, and so is known to lie within the project.
func (p *Project) ReadFound(path string) (*source.Text, error) {
	data, err := p.readText(path, nil)
	if err != nil {
		return nil, err
	}
	return source.New(path, p.Name(path), data), nil
}

// ReadPage is ReadFound with a final newline, and with the text in buf if it fits.
func (p *Project) ReadPage(path string, buf []byte) (*source.Text, error) {
	data, err := p.readText(path, buf)
	if err != nil {
		return nil, err
	}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	return source.New(path, p.Name(path), data), nil
}

func (p *Project) readText(path string, buf []byte) ([]byte, error) {
	const splitIt = "split it, or exclude it in docgen.yaml"
	data, err := readFile(path, buf)
	if errors.Is(err, errTooLarge) {
		return nil, p.Error(path, 0, fmt.Sprintf("the file is larger than %d MB", maxFileSize>>20), splitIt)
	}
	if err != nil {
		return nil, p.pathError(path, err)
	}
	data, err = Decode(data)
	if bad, ok := errors.AsType[*notTextError](err); ok {
		return nil, p.Error(path, bad.line, bad.Error(), "save it with the encoding UTF-8")
	}
	if source.TooDense(data) {
		return nil, p.Error(path, 0, "the file has "+source.ErrTooDense.Error(), splitIt)
	}
	return data, nil
}

type notTextError struct {
	line  int
	value byte
}

func (e *notTextError) Error() string {
	return fmt.Sprintf("the file is not UTF-8 text (byte 0x%02X)", e.value)
}

// Decode returns a file's bytes as UTF-8 with LF line ends. It guesses at no encoding.
func Decode(data []byte) ([]byte, error) {
	data = decode(data)
	if bad := firstNonText(data); bad >= 0 {
		return nil, &notTextError{lineOf(data, bad), data[bad]}
	}
	return data, nil
}

// decode honours a byte order mark and turns every kind of line end into LF.
func decode(data []byte) []byte {
	if data = bytes.TrimPrefix(data, []byte("\uFEFF")); len(data) > 0 && data[0] >= 0xFE {
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	data = bytes.TrimLeft(data, "\uFEFF") // a tool that adds a mark may keep the old one
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return data
}

// firstNonText returns the offset of a byte that text cannot hold, or -1.
func firstNonText(data []byte) int {
	if utf8.Valid(data) {
		return bytes.IndexByte(data, 0)
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			return i
		}
		i += size
	}
}
