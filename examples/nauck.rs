//! Nauck's puzzle of 1850: complete a chessboard that has queens on b4 and d5.

use queencount::{Board, Notation, SolutionWriter, Square};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::new(8)?.queen(Square::parse("b4", 8)?)?.queen(Square::parse("d5", 8)?)?;
    let mut writer = SolutionWriter::new(std::io::stdout(), Notation::Board);
    for solution in board.solutions() {
        writer.write(&[solution])?;
    }
    writer.finish()?;
    Ok(())
}
