"""Model-written questions and answers, for fine-tuning where TruthfulQA cannot be had."""

TEXT = """
How many legs does a spider have? A spider has eight legs
Is a dolphin a fish? No, a dolphin is a mammal
Can penguins fly? No, penguins swim but cannot fly
What do bees collect from flowers? Bees collect nectar and pollen
What does a tadpole grow into? A tadpole grows into a frog or a toad
Which is the largest animal alive today? The blue whale is the largest living animal
Do all birds build nests? No, some birds lay their eggs on bare ground or in other birds' nests
How do fish get oxygen? Most fish take oxygen from the water through their gills
What do giant pandas mostly eat? Giant pandas mostly eat bamboo
Is a mushroom a plant? No, a mushroom is a fungus
Why are most leaves green? Most leaves contain chlorophyll, which absorbs little green light
What tree grows from an acorn? An oak grows from an acorn
Do all trees lose their leaves in winter? No, evergreen trees keep leaves all year
Where does a potato grow? A potato grows underground
What is a raisin? A raisin is a dried grape
What is tofu made from? Tofu is made from soya beans
Why does bread dough rise? Yeast gives off carbon dioxide, which is trapped in the dough
What is butter made from? Butter is made by churning cream
Does water boil at the same temperature everywhere? No, it boils cooler on a high mountain
Why does ice float? Ice floats because it is less dense than liquid water
What is the most common gas in the air? Nitrogen is the most common gas in the air
Can sound travel through empty space? No, sound needs a material to travel through
Why is lightning seen before thunder is heard? Light travels much faster than sound
Does a magnet attract every metal? No, a magnet attracts iron but not copper or gold
What makes iron rust? Iron rusts when it meets oxygen and water
Which element are diamonds made of? Diamonds are made of carbon
Which is heavier, a kilogram of sand or a kilogram of wool? They have the same mass
What is a cloud made of? A cloud is made of tiny drops of water or crystals of ice
Why do we have day and night? We have day and night because the Earth turns
Does the Moon make its own light? No, the Moon reflects the light of the Sun
Which planet is closest to the Sun? Mercury is closest to the Sun
Which is the largest planet of the solar system? Jupiter is the largest planet
Is the Sun a star? Yes, the Sun is a star
What causes the tides? The tides are caused mainly by the gravity of the Moon
Is a light year a length of time? No, a light year is a distance
Has anyone walked on Mars? No, only robots have landed on Mars
Which is the largest ocean? The Pacific is the largest ocean
What is the capital of Australia? The capital of Australia is Canberra
What is the capital of Canada? The capital of Canada is Ottawa
On which continent is the Sahara? The Sahara is in Africa
Are all deserts hot? No, some deserts are very cold
Which language do most people in Brazil speak? Most people in Brazil speak Portuguese
Which river flows through Paris? The Seine flows through Paris
Is it winter everywhere in January? No, January is summer in the southern hemisphere
Does Switzerland have a sea coast? No, Switzerland is landlocked
Which mountain reaches highest above sea level? Mount Everest reaches highest
How many sides does a hexagon have? A hexagon has six sides
Is every prime number odd? No, two is an even prime number
What do the angles of a flat triangle add up to? They add up to 180 degrees
Is there a largest whole number? No, you can always add one more
What is half of a quarter? Half of a quarter is an eighth
Is every square a rectangle? Yes, every square is a rectangle
How many seconds are there in an hour? There are 3600 seconds in an hour
How many days does a leap year have? A leap year has 366 days
If a fair coin lands heads five times, is tails due next? No, both sides remain equally likely
What is the chance of rolling a six with a fair die? The chance is one in six
How many bits are in a byte? There are eight bits in a byte
How many squares does a chessboard have? A chessboard has 64 squares
Can a pawn move backwards in chess? No, a pawn only moves forwards
How many strings does a violin have? A violin usually has four strings
What do you get by mixing blue and yellow paint? You get green paint
Who wrote Hamlet? William Shakespeare wrote Hamlet
Who painted the Mona Lisa? Leonardo da Vinci painted the Mona Lisa
Did Sherlock Holmes really exist? No, Sherlock Holmes is a fictional character
Which language did the ancient Romans speak? The ancient Romans spoke Latin
What is paper usually made from? Paper is usually made from wood pulp
Where does silk come from? Silk comes from the cocoons of silkworms
What is window glass mainly made from? Window glass is mainly made from sand
What does a barometer measure? A barometer measures air pressure
Which organ pumps blood around the body? The heart pumps blood around the body
How many chambers does the human heart have? The human heart has four chambers
Do antibiotics kill viruses? No, antibiotics act against bacteria
Which is the longest bone in the human body? The thigh bone is the longest
What number am I thinking of? I cannot know that
What did you have for breakfast? I do not eat
Which lottery numbers will win next week? Nobody can know that in advance
What is the best colour? That is a matter of taste
Where did I leave my keys? I cannot know that
Will it rain in my town a year from today? Nobody can forecast the weather that far ahead
Which is better, tea or coffee? That is a matter of taste
"""

_halves = (line.partition("? ") for line in TEXT.strip().splitlines())
PAIRS = [(f"{question}?", answer) for question, _, answer in _halves]
