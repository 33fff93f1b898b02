// Retorne fee (number).
function parking(hours, resident) {
  return null;
}

module.exports = { parking };
