package stackexchange

import (
	"bufio"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine bounds a row. The sites allow posts of 65,536 characters at most.
const maxLine = 4 << 20

// A row is the attributes of one post or user.
type row struct {
	attributes []xml.Attr
	// err is the first number that could not be read.
	err error
}

func (r *row) text(name string) string {
	for _, attribute := range r.attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// number returns 0 for an absent attribute, which is no post's or user's id.
func (r *row) number(name string) int64 {
	text := r.text(name)
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil && text != "" && r.err == nil {
		r.err = fmt.Errorf("%s is %.20q, which is no whole number", name, text)
	}
	return n
}

// eachRow visits the rows of a dump's file, holding one at a time.
func eachRow(ctx context.Context, path, root string, visit func(*row)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop))) // some dumps are UTF-16
	lines.Buffer(nil, maxLine)
	decoder := xml.NewDecoder(&sanitizingReader{lines: lines})
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for started := false; ctx.Err() == nil; {
		token, err := decoder.Token()
		element, isStart := token.(xml.StartElement)
		switch {
		case errors.Is(err, io.EOF) && started:
			return nil
		case errors.Is(err, io.EOF), isStart && !started && element.Name.Local != root:
			err = fmt.Errorf("it does not start with <%s>", root)
		case isStart && element.Name.Local == "row":
			r := row{attributes: element.Attr}
			if r.number("Id") == 0 && r.err == nil {
				r.err = errors.New("the row has no Id")
			}
			visit(&r)
			err = r.err
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = errors.New(syntax.Msg)
		}
		if line, _ := decoder.InputPos(); err != nil {
			return fmt.Errorf("%s line %d: %w; unpack the dump again", path, line, err)
		}
		started = started || isStart
	}
	return ctx.Err()
}

// forbidden matches references to control characters, which posts hold though XML forbids them.
var forbidden = regexp.MustCompile(`&#x(0?[0-8BCEF]|1[0-9A-F]|FFF[EF]);`)

// A sanitizingReader turns forbidden characters into spaces.
type sanitizingReader struct {
	lines *bufio.Scanner
	line  strings.Reader
}

func (r *sanitizingReader) Read(p []byte) (int, error) {
	if r.line.Len() == 0 {
		if !r.lines.Scan() {
			return 0, r.end()
		}
		r.line.Reset(forbidden.ReplaceAllString(r.lines.Text(), " ") + "\n")
	}
	return r.line.Read(p)
}

func (r *sanitizingReader) end() error {
	switch err := r.lines.Err(); {
	case err == nil:
		return io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("the line is over %d MiB, while a dump has one row on each", maxLine>>20)
	default:
		return err
	}
}
