const Janken = {
  beats: { rock: 'scissors', paper: 'rock', scissors: 'paper' },

  round(me, you) {
    if (me === you) return 'draw';
    return this.beats[me] === you ? 'win' : 'lose';
  },
};
