package graphio_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graphio"
)

func TestDistances(t *testing.T) {
	const head = "from,to,flow,distance\n"
	for _, c := range []struct{ name, text, flags, want, fault string }{
		{"rows of weight 0", head + "c,a,0,7\nb,a,2,1.5\na,b,3,2\na,a,0,1e-300", "`no-loops`", "a>a:1e-300 a>b:2 b>a:1.5 c>a:7", ""},
		{"given columns", "10 2 4.5 1\n2 7 3 1", "`columns` source,target,distance,weight", "2>7:3 2>10:4.5", ""},
		{"sides with their own ids", "% bip\n1 1 5\n2 1 6", "`columns` source,target,distance", "L1>R1:5 L2>R1:6", ""},
		{"gaps", head + "a,b,1,\nb,a,2,4\na,c,1,NA", "", "b>a:4", ""},
		{"rounding", head + "a,b,1,3.0000001\nb,a,1,3", "", "a>b:3", ""},
		{"a length may be anything", "from,to,length\na,b,5", "", "", ""},
		{"words", "from,to,dist\na,b,far", "", "", ""},
		{"left out by the columns", head + "a,b,1,2", "`columns` source,target,weight", "", ""},
		{"no number", head + "a,b,1,2\nb,a,2,2 km\na,c,1,3", "", "a>c:3", `3: the distance "2 km"`},
		{"negative", head + "a,b,1,-2\na,c,1,3", "", "a>c:3", `2: the distance "-2"`},
		{"conflict", head + "a,b,1,5\na,c,1,3\na,b,2,4", "", "a>c:3", `4: the distance from "a" to "b" is 4 on line 4 but 5 on line 2`},
		{"conflict without direction", head + "a,b,1,5\nb,a,1,4", "", "", "3: the distance from"},
	} {
		t.Run(c.name, func(t *testing.T) {
			net := mustRead(t, c.text, c.flags)
			var got []string
			if d := net.Distances; d != nil {
				for i, p := range d.Pairs {
					got = append(got, fmt.Sprintf("%s>%s:%g", net.ID(int(p.From())), net.ID(int(p.To())), d.Values[i]))
				}
			}
			if strings.Join(got, " ") != c.want || !strings.Contains(strings.Join(net.Notes, " "), c.fault) {
				t.Errorf("got %q with the notes %q, want %s", got, net.Notes, c.want)
			}
			opts := options(c.flags)
			opts.Spatial = true
			if _, err := graphio.Read(strings.NewReader(c.text), "file", opts); c.fault != "" {
				wantRefusal(t, err, "file:"+c.fault)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}
