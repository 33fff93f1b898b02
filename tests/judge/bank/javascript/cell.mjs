export function nextState(neighbours, state) {
  switch (neighbours) {
    case 3:
      return 'alive';
    case 2:
      return state;
    default:
      return 'dead';
  }
}
