Feature: Immigration, the Game of Life for two
  Two populations share a board, and each player may add a piece every ten generations.

  Background:
    Given the table "immigration"

  Rule: A piece's fate hangs on its eight neighbours, whoever they belong to

    Scenario: Isolation kills those with no neighbour, or one
      Given a game at generation 1 like this
        """
        B . . .
        . . . .
        . . B W
        . . . .
        """
      When play goes on to generation 2
      Then Black has 0 pieces
      And White has 0 pieces

    Scenario: Two neighbours or three keep a piece alive, of either colour
      Given a game at generation 1 like this
        """
        B W . . . W .
        W W . . B . W
        . . . . . W .
        . . . . . . .
        """
      When play goes on to generation 2
      Then the pieces stand like this
        """
        B W . . . W .
        W W . . B . W
        . . . . . W .
        . . . . . . .
        """

    Scenario: Overcrowding kills those with four or more
      Given a game at generation 1 like this
        """
        W W W .
        W B . .
        . . . .
        . . . .
        """
      When play goes on to generation 2
      Then the pieces stand like this
        """
        W . W .
        W . W .
        . . . .
        . . . .
        """

    Scenario Outline: Three neighbours give birth, to a piece of their majority
      Given a game at generation 1 like this
        | <one>   | . | <two> | . |
        | .       | . | .     | . |
        | <three> | . | .     | . |
        | .       | . | .     | . |
      When play goes on to generation 2
      Then the pieces stand like this
        | . | .      | . | . |
        | . | <born> | . | . |
        | . | .      | . | . |
        | . | .      | . | . |

      Examples:
        | one | two | three | born |
        | B   | B   | B     | B    |
        | B   | W   | B     | B    |
        | B   | W   | W     | W    |
        | W   | W   | W     | W    |

    Scenario: Deaths and births are marked first, and then happen together
      Given a game at generation 1 like this
        """
        . . . .
        B W B .
        . . . .
        . . . .
        """
      Then the deaths and births are marked like this
        """
         . +B  .  .
        -B  W -B  .
         . +B  .  .
         .  .  .  .
        """
      When play goes on to generation 2
      Then the pieces stand like this
        """
        . B . .
        . W . .
        . B . .
        . . . .
        """

  Rule: The board is larger than a go board, and nothing lives off it

    Scenario: The usual board
      Given a new game
      Then the game is played on 25 rows and 25 columns
      And Black cannot place a piece at row 26, column 1

    Scenario Outline: The edges are dead, unless the players join them
      Given the edges <edges>
      And a game at generation 1 like this
        """
        . B B B .
        . . . . .
        . . . . .
        . . . . .
        """
      When play goes on to generation 2
      Then Black has <left> pieces

      Examples:
        | edges    | left |
        | are dead | 2    |
        | wrap     | 3    |

  Rule: The players open with five pieces each, placed in turn

    Scenario: The opening
      Given a new game
      When Black places a piece at row 1, column 1
      Then Black cannot place a piece at row 1, column 2
      And White cannot place a piece at row 1, column 1
      When White places a piece at row 9, column 1
      And Black places a piece at row 1, column 2
      And White places a piece at row 9, column 2
      And Black places a piece at row 1, column 3
      And White places a piece at row 9, column 3
      And Black places a piece at row 1, column 4
      And White places a piece at row 9, column 4
      And Black places a piece at row 1, column 5
      And White places a piece at row 9, column 5
      Then nobody is to place
      And Black has 5 pieces
      And White has 5 pieces

  Rule: Every ten generations each player adds a piece, the larger population first

    Background:
      Given a game at generation 1 like this
        """
        B B . . . W .
        B B . . W . W
        . . . . . W W
        . . . . . . .
        . . . . . . .
        . . . . . . .
        """

    Scenario: Nobody comes in between
      When play goes on to generation 9
      Then nobody is to place
      And White cannot place a piece at row 6, column 1

    Scenario: One piece each, on an empty square, and again ten generations later
      When play goes on to generation 10
      Then White is to place
      And White cannot place a piece at row 1, column 1
      When White places a piece at row 6, column 7
      And Black places a piece at row 6, column 1
      Then nobody is to place
      And White has 6 pieces
      And Black has 5 pieces
      When play goes on to generation 20
      Then White is to place

    Scenario: For a closer game, the smaller population goes first
      Given the smaller population immigrates first
      When play goes on to generation 10
      Then Black is to place

  Rule: Between equal populations, the player who placed last goes first

    Scenario: The last word changes hands
      Given a game that opens like this
        """
        . B . . . . W .
        B . B . . W . W
        B B . . . . W W
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        """
      When play goes on to generation 10
      Then White is to place
      When White places a piece at row 6, column 8
      And Black places a piece at row 6, column 1
      And play goes on to generation 20
      Then Black is to place

  Rule: To win, be the only population when an immigration is due

    Scenario: The survivor wins, though not before the tenth generation
      Given a game that opens like this
        """
        . B . . W . . . .
        B . B . . W . . .
        B B . . . . W . .
        . . . . . . . W .
        . . . . . . . . W
        """
      When play goes on to generation 9
      Then White has 0 pieces
      But the game is not over
      When play goes on to generation 10
      Then Black wins the game
      And Black cannot place a piece at row 5, column 1

  Rule: If both populations die out between two immigrations, it is a draw

    Scenario: One dies out at generation 3, and the other at 7
      Given a game that opens like this
        """
        B B . . . . W . . . .
        . B . . . . . W . . .
        B . . . . . . . W . .
        . . B . . . . . . W .
        . . . . . . . . . . W
        """
      When play goes on to generation 2
      Then White has 1 piece
      When play goes on to generation 3
      Then White has 0 pieces
      When play goes on to generation 6
      Then the game is not over
      When play goes on to generation 7
      Then Black has 0 pieces
      And the game is drawn

    Scenario: Both die out just as the immigration comes
      Given a game at generation 9 like this
        """
        B . . W
        . . . .
        . . . .
        . . . .
        """
      When play goes on to generation 10
      Then the game is drawn

  Rule: The players may agree that a board with no more births or deaths ends the game

    Scenario Outline: A stable board
      Given a game at generation 1 like this
        """
        B B . . . W .
        B B . . W . W
        . . . . . W W
        . . . . . . .
        """
      And a stable board is <agreed>
      When play goes on to generation 2
      Then <result>

      Examples:
        | agreed                 | result              |
        | a draw                 | the game is drawn   |
        | a win for the majority | White wins the game |

    Scenario: With no majority, it is a draw
      Given a game at generation 1 like this
        """
        B B . . W W
        B B . . W W
        . . . . . .
        . . . . . .
        """
      And a stable board is a win for the majority
      When play goes on to generation 2
      Then the game is drawn

    Scenario: An oscillator is not stable
      Given a game at generation 1 like this
        """
        . . . . . W W
        B B B . . W W
        . . . . . . .
        . . . . . . .
        """
      And a stable board is a draw
      When play goes on to generation 10
      Then the game is not over

    Scenario: A lone population is not robbed of its win
      Given a game at generation 1 like this
        """
        B B . .
        B B . .
        . . . .
        . . . .
        """
      And a stable board is a draw
      When play goes on to generation 10
      Then Black wins the game

  Rule: A game that would never end goes to the larger population

    Scenario Outline: The last generation
      Given a game at generation <from> like this
        """
        B B . . . W .
        B B . . W . W
        . . . . . W W
        . . . . . . .
        """
      When play goes on to generation <to>
      Then <result>

      Examples:
        | from | to  | result               |
        | 189  | 190 | the game is not over |
        | 199  | 200 | White wins the game  |

    Scenario: A shorter game, which ends level
      Given a game at generation 1 like this
        """
        B B . . W W
        B B . . W W
        . . . . . .
        . . . . . .
        """
      And the game lasts at most 10 generations
      When play goes on to generation 10
      Then the game is drawn
