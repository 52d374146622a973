// Preloaded, it has the program write as to a terminal of 100 columns: the progress line, colours and the laid-out table.
for (const stream of [process.stdout, process.stderr]) Object.assign(stream, { isTTY: true, columns: 100 });
