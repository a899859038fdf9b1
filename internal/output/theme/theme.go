// Package theme is the colours and type that the report and the live page share.
package theme

import _ "embed"

// CSS is the stylesheet. It follows the reader's choice of light or dark, and prints light.
//
//go:embed theme.css
var CSS string
