package main

import (
	"fmt"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress draws a bar with the time left, if standard error is a terminal.
type progress struct {
	bar *progressbar.ProgressBar
}

// callback returns nil if there is nowhere to draw.
func (p *progress) callback() func(done, total int64) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return func(done, total int64) {
		if done >= total { // so a job that ends before its first report shows no bar at all
			p.clear()
			return
		}
		if p.bar == nil {
			p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionSetDescription("sampling"), progressbar.OptionSetPredictTime(true), progressbar.OptionSetWidth(30))
		}
		_ = p.bar.Set64(done) // a bar that cannot be drawn is no reason to stop
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

// notice prints a line that the bar would otherwise overwrite.
func (p *progress) notice(text string) {
	p.clear()
	fmt.Fprintf(os.Stderr, "graphspace: %s\n", text)
}
