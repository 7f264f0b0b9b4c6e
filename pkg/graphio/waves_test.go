package graphio

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestCalendarWavesKeepTheirOwnSnapshots(t *testing.T) {
	start := time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC)
	for window, date := range map[string]func(i int) string{
		"30d":  func(i int) string { return start.AddDate(0, i, 0).Format(time.DateOnly) },
		"366d": func(i int) string { return start.AddDate(i, 0, 0).Format(time.DateOnly) },
		"1d":   func(i int) string { return fmt.Sprintf("2021-03-%02dT00:00:00+0%d:00", 10+i, 1+i/7) },
	} {
		const waves = 14
		text := "source,target,date\n"
		for i := range waves {
			text += "a,b," + date(i) + "\n"
		}
		var opts Options
		opts.Window, opts.WindowInSeconds, _ = ParseWindow(window)
		net, err := Read(strings.NewReader(text), "waves.csv", opts)
		if err != nil {
			t.Fatal(err)
		}
		if net.Timeline.Snapshots != waves || net.Graph.Pairs() != waves {
			t.Errorf("`window` %s gave %d snapshots with %d pairs, want %d of each", window, net.Timeline.Snapshots, net.Graph.Pairs(), waves)
		}
	}
}
