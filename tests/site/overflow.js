// What sticks out of the current slide or scrolls inside it, as a list of descriptions.
() => {
  const frame = document.querySelector(".reveal .slides").getBoundingClientRect();
  const slack = 3;
  const sticksOut = (element) => {
    const box = element.getBoundingClientRect();
    return box.width > 0 && (box.bottom > frame.bottom + slack || box.right > frame.right + slack ||
      box.top < frame.top - slack || box.left < frame.left - slack);
  };
  const scrolls = (element) => getComputedStyle(element).overflow !== "visible" &&
    (element.scrollWidth > element.clientWidth + slack || element.scrollHeight > element.clientHeight + slack);
  // KaTeX builds a formula from clipped pieces, so only its lines (.base) are measured.
  return [...Reveal.getCurrentSlide().querySelectorAll(":not(.katex *), .katex .base")]
    .filter((element) => sticksOut(element) || scrolls(element))
    .map((element) => `<${element.localName}> ${element.textContent.trim().slice(0, 40)}`)
    .slice(0, 3);
}
