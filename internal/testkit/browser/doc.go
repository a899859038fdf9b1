// Package browser shows pages to a headless Chromium, for tests with the build tag full.
package browser
