use proptest::prelude::*;
use queencount::{Board, Counter, Square};

use crate::seeded;

fn read(text: &str) -> Result<Board, String> {
    Board::read(text.as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn a_board_is_the_same_however_it_is_written() {
    let expected = Board::new(4).unwrap().queen(Square::new(0, 1)).unwrap().block(Square::new(2, 3)).unwrap();
    for text in [
        ".Q..\n....\n...*\n....",
        "\u{feff}My puzzle\r\n4\r\n\r\n. q . .\r\n. . . .\r\n# a remark\r\n. . . #\r\n. . . .\r\nthe end\r\n",
        "N = 4,,,\n.,Q,.,.\n.;.;.;.\n.\t.\t.\tx\n\".\",\".\",\".\",\".\"\n,,,\n",
        "Title,,,\n,Q,,\n,,,\n,,,x\n,,,\n",
        "\tQ\t\t\n\t\t\t\n\t\t\t*\n\t\t\t\n",
        "4x4\n  a b c d\n+---+---+\n4 |   | Q |   |   |\n3 |   |   |   |   |\n2 |   |   |   | # |\n1 |   |   |   |   |\n",
        ",,,,,\n,.,Q,.,.,\n,.,.,.,.,\n,.,.,.,x,\n,.,.,.,.,\n",
        "{\n  \"name\": \"a [small] one\",\n  \"blocks\": [[2, 3]],\n  \"queens\": [[0, 1]],\n  \"n\": 4\n}",
        r#"{"n": 4, "name": "a \"small\" one\u0021", "seed": 7, "author": "Franz Nauck", "queens": [[0, 1]], "blocks": [[2, 3]]}"#,
        r#"[".Q..", "....", "...*", "...."]"#,
        "[\n[\".Q..\",\"....\",\"...*\",\"....\"]\n]\n",
        r#"[["_", "Q", "_", "_"], ["", "", "", ""], [".", ".", ".", "x"], [null, null, null, null]]"#,
        "['.', 'Q', '.', '.']\n['.', '.', '.', '.']\n['.', '.', '.', '#']\n['.', '.', '.', '.']",
        "A title\nletting n = 4\ninit = [[0, 1]]\nblocks be [[3, 4]]",
        "language ESSENCE' 1.0\n$ letting n = 9\nletting n be 4\nletting init = [[0, 1]] $ from 0\nletting blocks = [[3,4],\n]",
        "LETTING BLOCKS=[[3,4; int(1..2)]; int(1..1)] letting count = 1 letting init=[[0,1]] letting N=4",
    ] {
        assert_eq!(read(text), Ok(expected.clone()), "{text}");
    }
}

#[test]
fn a_faulty_board_is_refused_with_its_line_and_cause() {
    let wide = format!("{}\n", ".".repeat(33)).repeat(33);
    for (text, message) in [
        ("", "line 1: there is no board"),
        ("...\n..\n...", "line 2: this row has 2 squares, and the first has 3"),
        ("4\n...\n...\n...", "line 2: this row has 3 squares, and the size above is 4"),
        ("...\n...", "line 2: the grid has 2 rows"),
        ("..\n..\n..", "line 3: the grid has 3 rows"),
        ("....\n.o..\n....\n....", "line 2: 'o' is no square"),
        ("Q..\n.Q.\n...", "line 2: the queens on 0,0"),
        (&wide, "line 1: N=33 is too large"),
        ("\nletting n = 50", "line 2: N=50 is too large"),
        (",Q,,\n,,,\n", "line 2: the grid has 2 rows of 4 squares"),
        (",,,\n,Q,,\n,,,\n,,,\n,,,", "line 5: the grid has 5 rows of 4 squares, with its empty rows"),
        (",,,\n,Queen,,\n,,,\n,,,\n,,,", "line 2: \",Queen,,\" is no row"),
        ("..\n..\nqueens: a1", "line 3: \"queens: a1\" may name a square"),
        ("..\n..\n0 1", "line 3: \"0 1\" does not say whether it is a queen or a blocked square"),
        (
            "8\n4 1\n3 3",
            "line 2: \"4 1\" does not say whether it is a queen or a blocked square. Draw the board, or give its squares with --queen and --block",
        ),
        (
            "8\n3 3",
            "line 2: a size stands once, above the grid. Draw the board, or give its squares with --queen",
        ),
        ("letting n = 8\nletting queen = b4", "line 2: \"queen\" is neither init nor blocks"),
        ("letting n = 8\nletting extra = b4", "line 2: \"extra\" is neither"),
        ("letting n = 8\nletting row3 = 1", "line 2: \"row3\" is neither"),
        ("letting n = 8\nqueen = b4", "line 2: \"queen = b4\" may name a square"),
        (
            "letting n = 8\nA queen on row 4, column 1",
            "line 2: \"A queen on row 4, column 1\" may name a square",
        ),
        ("letting n = 8 9", "line 1: \"9\" is no statement"),
        ("n = 5\nletting n = 4", "line 2: n is given twice"),
        (r#"{"n": 4, "queens": [[0, 1]], "queens": []}"#, "line 1: queens is given twice"),
        (r#"{"n": 4, "queens": [[0, 1],]}"#, "line 1: the JSON is broken: "),
        ("{\"n\": 4,\n\"more\": {\"queens\": [[0, 1]]}}", "line 2: \"more\" is neither"),
        (r#"{"n": 4, "grid": ".Q../..../..../...."}"#, "line 1: \"grid\" is neither"),
        (r#"{"n": 4} {"n": 4, "queens": [[0, 1]]}"#, "line 1: "),
        ("[\n[\".Q\", \"..\"],\n[\"Q.\", \"..\"]\n]", "line 3: this list has 2 boards"),
        ("[[0, 1], [2, 3]]", "line 1: \"[0, 1]\" is no row"),
        ("letting n = 4\n[[0, 1]]", "line 2: \"[0, 1]\" is no row"),
        ("letting n = 4\n.Q..", "line 2: a board is a grid, statements or JSON"),
        (
            "letting n = 4\nletting numdiags = 1\nletting diags = [[2, 0]]",
            "line 2: \"numdiags\": a board with forbidden diagonals",
        ),
        (r#"{"n": 4, "queen": "b4"}"#, "line 1: \"queen\" is neither queens nor blocks"),
        (r#"{"n": 4, "queens": [[0, 1]]"#, "line 1: the JSON is broken"),
        (
            r#"{"n": 4, "blocks": [[4, 0]]}"#,
            "line 1: the square [4, 0] is off the 4x4 board: blocks counts from 0",
        ),
        ("letting init = []", "line 1: the size is missing"),
        ("letting n = 4\nletting blocks = [[1,1],\n[0,2]]", "line 3: the square [0, 2] is off the 4x4 board"),
        ("letting n = 4\nletting init = [[4,0]]", "line 2: the square [4, 0] is off"),
        ("letting n = 4\nletting init = [[1,2,3]]", "line 2: a square of init is a row and a column"),
        ("letting n = 4\nletting init = [[1,2],", "line 2: the list is not closed"),
        ("letting n = 4\nletting blokcs = [[1,2]]", "line 2: \"blokcs\" is neither"),
    ] {
        assert!(read(text).unwrap_err().starts_with(message), "{text}: {:?}", read(text));
    }
    assert!(
        Board::read(std::io::BufReader::new(std::io::repeat(b'.')))
            .unwrap_err()
            .to_string()
            .contains("at most")
    );
}

#[test]
fn a_large_board_with_few_squares_lists_what_the_plain_search_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut found = 0;
    for n in 18..=24 {
        let planted = Board::new(n).unwrap().solutions().next().unwrap();
        let squares = (0..n * n).map(|place| Square::new(place / n, place % n));
        let blocked =
            squares.filter(|square| random.u32(..n) >= 6 && !planted.queens().any(|queen| queen == *square));
        let board = blocked.fold(Board::new(n).unwrap(), |board, square| board.block(square).unwrap());
        let expected = Vec::from_iter(board.solutions().map(|solution| solution.columns().to_vec()));
        assert_eq!(crate::solutions::listed(&Counter::new(), &board), expected);
        found += expected.len();
    }
    assert!(found > 7);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_gives_a_board_or_names_a_line(text in r"(letting |n|init|blocks|be|[ =,\[\]\n$.*Qé-]|[0-9]{1,2}){0,30}") {
        prop_assert!(read(&text).map_or_else(|message| message.starts_with("line "), |board| board.n() <= 32));
    }
}
